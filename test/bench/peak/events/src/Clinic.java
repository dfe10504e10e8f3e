import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** Patients queue at one station after another. Argument: how many times to simulate 20,000 of them. */
public class Clinic {
    enum Urgency { ROUTINE, SOON, AT_ONCE }

    static class Patient {
        private final long arrival;
        private final Urgency urgency;
        private int visits;

        Patient(long arrival, Urgency urgency) {
            this.arrival = arrival;
            this.urgency = urgency;
        }

        long getArrival() { return arrival; }
        Urgency getUrgency() { return urgency; }
        int getVisits() { return visits; }
        void countVisit() { visits++; }
    }

    interface Listener {
        default void queued(Station station) {}
        default void left(Patient patient, long time) {}
    }

    static class Stays implements Listener {
        long total;

        @Override
        public void left(Patient patient, long time) { total += time - patient.getArrival(); }
    }

    static class Crowding implements Listener {
        int longestQueue;

        @Override
        public void queued(Station station) { longestQueue = Math.max(longestQueue, station.queueLength()); }
    }

    abstract class Event implements Comparable<Event> {
        final long time;
        private final long number = eventCount++;

        Event(long delay) { time = now + delay; }

        abstract void happen();

        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(number, other.number);
        }
    }

    class Arrival extends Event {
        private final int stillToCome;

        Arrival(int stillToCome) {
            super(random.nextInt(20));
            this.stillToCome = stillToCome;
        }

        @Override
        void happen() {
            int draw = random.nextInt(20);
            reception.admit(new Patient(now, draw == 0 ? Urgency.AT_ONCE : draw < 6 ? Urgency.SOON : Urgency.ROUTINE));
            if (stillToCome > 0) agenda.add(new Arrival(stillToCome - 1));
        }
    }

    class Walk extends Event {
        private final Patient patient;
        private final Station goal;

        Walk(Patient patient, Station goal) {
            super(1 + random.nextInt(5));
            this.patient = patient;
            this.goal = goal;
        }

        @Override
        void happen() { goal.admit(patient); }
    }

    class Completion extends Event {
        private final Patient patient;
        private final Station station;

        Completion(Patient patient, Station station) {
            super(station.durationFor(patient));
            this.patient = patient;
            this.station = station;
        }

        @Override
        void happen() { station.release(patient); }
    }

    abstract class Station {
        private final ArrayDeque<Patient> waiting = new ArrayDeque<>();
        private int freeStaff;

        Station(int staff) { freeStaff = staff; }

        abstract int durationFor(Patient patient);

        /** Null if the patient goes home. */
        abstract Station nextFor(Patient patient);

        int queueLength() { return waiting.size(); }

        void admit(Patient patient) {
            patient.countVisit();
            if (freeStaff > 0) {
                freeStaff--;
                agenda.add(new Completion(patient, this));
                return;
            }
            if (patient.getUrgency() == Urgency.AT_ONCE) waiting.addFirst(patient);
            else waiting.addLast(patient);
            for (Listener listener : listeners) listener.queued(this);
        }

        void release(Patient patient) {
            Station next = nextFor(patient);
            if (next != null) agenda.add(new Walk(patient, next));
            else listeners.forEach(listener -> listener.left(patient, now));
            if (waiting.isEmpty()) freeStaff++;
            else agenda.add(new Completion(waiting.remove(), this));
        }
    }

    class Reception extends Station {
        Reception() { super(1); }

        @Override
        int durationFor(Patient patient) { return 3 + random.nextInt(8); }

        @Override
        Station nextFor(Patient patient) { return surgery; }
    }

    class Surgery extends Station {
        Surgery() { super(5); }

        @Override
        int durationFor(Patient patient) {
            return random.nextInt(10) + switch (patient.getUrgency()) {
                case ROUTINE -> 15;
                case SOON -> 25;
                case AT_ONCE -> 60;
            };
        }

        @Override
        Station nextFor(Patient patient) { return patient.getVisits() < 5 && random.nextInt(3) == 0 ? laboratory : null; }
    }

    class Laboratory extends Station {
        Laboratory() { super(3); }

        @Override
        int durationFor(Patient patient) { return 30 + 5 * patient.getVisits(); }

        @Override
        Station nextFor(Patient patient) { return surgery; }
    }

    private final Queue<Event> agenda = new PriorityQueue<>();
    private final List<Listener> listeners = new ArrayList<>();
    private final Station reception = new Reception(), surgery = new Surgery(), laboratory = new Laboratory();
    private final SplittableRandom random;
    private long now, eventCount;

    Clinic(long seed) { random = new SplittableRandom(seed); }

    void simulate(int patients) {
        agenda.add(new Arrival(patients - 1));
        for (Event event; (event = agenda.poll()) != null;) {
            now = event.time;
            event.happen();
        }
    }

    public static void main(String[] arguments) {
        Stays stays = new Stays();
        Crowding crowding = new Crowding();
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            Clinic clinic = new Clinic(round);
            clinic.listeners.addAll(List.of(stays, crowding));
            clinic.simulate(20_000);
        }
        System.out.println(stays.total + " " + crowding.longestQueue);
    }
}
